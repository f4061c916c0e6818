"""A run as Markdown, which serves the terminal and the manual alike."""

import statistics
import textwrap
from collections.abc import Callable, Iterator

from suite.common import Record

PEERS = ["C direct loop", "C running sum", "C deque", "ONNX Runtime", "oneDNN", "XNNPACK"]
PEERS += ["OpenCV", "bottleneck", "tract"]
MOST_WORST_PULSE, MOST_WINDOW_GROWTH, MOST_RMS_MEGABYTES = 1.5, 2.5, 20
LEAST_MEAN_RATIO, LEAST_RATIO, LEAST_CELL_RATIO, MOST_CELLS_BEHIND = 3.6, 1.2, 0.4, 0.1
LEAST_THREAD_SHARE = 0.8
# Peak memory differs by a few pages from run to run, with where the libraries are mapped.
MEMORY_NOISE_MEGABYTES = 0.5
WORST_CELLS_SHOWN = 5
PAGE_COLUMNS = 100
LEAST_LOG_MEL_RATIO, LEAST_LOUDNESS_RATIO = 5, 6
MOST_ORDER_COST = 2

# What a target asks, what was measured, and whether it is met.
Verdict = tuple[str, str, bool]


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [[cell.replace("|", "\\|") for cell in row] for row in [header, *rows]]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)


def figure(value: float) -> str:
    return f"{value:.0f}" if value >= 99.95 else f"{value:#.3g}" if value >= 1 else f"{value:.2f}"


def times(ratio: float | None) -> str:
    return "" if ratio is None else figure(ratio) + "×"


def duration(ns: float) -> str:
    for unit, size in ("s", 1e9), ("ms", 1e6), ("µs", 1e3):
        if ns >= size:
            return f"{figure(ns / size)} {unit}"
    return f"{figure(ns)} ns"


def verdict(met: bool) -> str:
    return "yes" if met else "**no**"


def shapes(run: Record) -> str:
    rows = [
        [
            w["name"],
            f"{w['dtype']} [{','.join(str(axis['size']) for axis in w['axes'][1:])}]",
            f"`{w['chain']}`",
            str(w["axes"][0]["size"]),
            f"{w['peer']}: {w['peers'][0]['method']}",
        ]
        for w in run["workloads"]
    ]
    return table(["workload", "frame", "chain", "pulse", "how its fastest peer ran"], rows)


def workloads(run: Record) -> str:
    header = ["workload", "per pulse", "fastest peer", "its time", "ratio"]
    header += ["on AVX2", "over memcpy", "worst pulse"]
    rows = [
        [
            w["name"],
            duration(w["ns_per_pulse"]),
            w["peer"],
            duration(w["peers"][0]["ns_per_pulse"]),
            times(w["ratio"]),
            times(w["avx2_ratio"]),
            times(w["floor_ratio"]),
            times(w["worst_over_median"]),
        ]
        for w in run["workloads"]
    ]
    return table(header, rows)


def peers(run: Record) -> str:
    rows, notes = [], []
    for w in run["workloads"]:
        cells = {p["name"]: times(p["ns_per_pulse"] / w["ns_per_pulse"]) for p in w["peers"]}
        cells |= dict.fromkeys(w["refusals"], "refuses")
        notes += [f"- {peer} refuses {w['name']}: {why}." for peer, why in w["refusals"].items()]
        rows.append([w["name"], *(cells.get(peer, "") for peer in PEERS)])
    return "\n".join([table(["its time over ours", *PEERS], rows), "", *notes]).strip()


def jobs(run: Record) -> str:
    header = ["job", "per push", "fastest peer", "ratio", "target", "met", "on AVX2", "other peers"]
    rows = [
        [
            j["name"],
            duration(j["ns_per_pulse"]),
            j["peer"],
            times(j["ratio"]),
            f"{j['target']:g}×",
            verdict(j["ratio"] >= j["target"]),
            times(j["avx2_ratio"]),
            ", ".join(
                f"{p['name']} {times(p['ns_per_pulse'] / j['ns_per_pulse'])}"
                for p in j["peers"][1:]
            ),
        ]
        for j in run["jobs"]
    ]
    return table(header, rows)


def spectra(run: Record) -> str:
    rows = []
    for pair in zip(run["spectra"][::2], run["spectra"][1::2], strict=True):
        time, channels = pair[0]["axes"]
        rows.append([str(time["kernel"]), str(time["stride"]), str(pair[0]["bands"])])
        rows[-1].append(str(channels["size"]))
        for result in pair:
            count = result["axes"][0]["size"] // time["stride"] * channels["size"]
            rows[-1] += [duration(result["ns_per_pulse"] / count), times(result["ratio"])]
    header = ["n", "hop", "bands", "channels", "a spectrum in bulk", "ratio", "at one hop", "ratio"]
    return table(header, rows)


def small(run: Record) -> str:
    rows = [
        [
            str(s["axes"][1]["size"]),
            str(s["axes"][0]["size"]),
            f"`{s['chain']}`",
            duration(s["ns_per_pulse"]),
            s["peers"][0]["method"],
            times(s["ratio"]),
        ]
        for s in run["small"]
    ]
    return table(["channels", "pulse", "chain", "per push", "fastest loop", "ratio"], rows)


def threads(run: Record) -> str:
    ways = ["one_thread", "two_threads", "two_processes"]
    rows = [[f"{t['name']} at 4K", *(figure(t[way]) for way in ways)] for t in run["threads"]]
    return table(["frames a second", *(way.replace("_", " ") for way in ways)], rows)


def sweep(run: Record) -> str:
    cells = sorted(run["sweep"], key=lambda cell: cell["ratio"])
    rows = [
        [c["name"], f"`{c['label']}`", duration(c["ns_per_pulse"]), c["peer"], times(c["ratio"])]
        for c in cells[:WORST_CELLS_SHOWN]
    ]
    deciles = statistics.quantiles([cell["ratio"] for cell in cells], n=10)
    return (
        f"Over {len(cells)} cells the median ratio is {times(deciles[4])}; a tenth are below"
        f" {times(deciles[0])}, and a tenth above {times(deciles[8])}. The worst:\n\n"
        + table(["cell", "job", "per pulse", "fastest loop", "ratio"], rows)
    )


def programs(run: Record) -> str:
    rows = [
        [
            p["input"],
            f"`{p['chain']}`",
            f"{duration(p['seconds'] * 1e9)}, {figure(p['megabytes'])} MB",
            p["peer"],
            f"{duration(p['peer_seconds'] * 1e9)}, {figure(p['peer_megabytes'])} MB",
            times(p["ratio"]),
        ]
        for p in run["programs"]
    ]
    return table(["input", "chain", "ours", "peer", "theirs", "ratio"], rows)


def arrays(run: Record) -> str:
    rows = [
        [
            a["input"],
            f"`{a['chain']}`",
            duration(a["ns"]),
            a["peer"],
            duration(a["peer_ns"]),
            times(a["ratio"]),
        ]
        for a in run["arrays"]
    ]
    return table(["array", "chain", "ours", "peer", "theirs", "ratio"], rows)


def medians(run: Record) -> str:
    header = ["array", "chain", "per cell", "peer", "ratio", "target", "dearest order, over noise"]
    rows = [
        [
            m["input"],
            f"`{m['chain']}`",
            duration(m["ns_per_cell"]),
            m["peer"],
            times(m["ratio"]),
            f"{m['target']:g}×",
            f"{m['dearest_order']}, {times(m['order_cost'])}",
        ]
        for m in run["medians"]
    ]
    return table(header, rows)


def all_ahead(results: list[Record], key: str, name: str) -> tuple[str, bool]:
    least = min(results, key=lambda result: result[key])
    ahead = sum(result[key] >= 1 for result in results)
    summary = f"{ahead} of {len(results)}; the least is {times(least[key])} ({least[name]})"
    return summary, ahead == len(results)


def all_on_target(results: list[Record]) -> tuple[str, bool]:
    met = sum(result["ratio"] >= result["target"] for result in results)
    return f"{met} of {len(results)}", met == len(results)


def at_least(target: str, bound: float, found: float, note: str = "") -> Verdict:
    return f"{target} is at least {bound:g}×", f"{times(found)}{note}", found >= bound


def single_pool_verdicts(run: Record) -> Iterator[Verdict]:
    if results := run.get("workloads"):
        mean = statistics.geometric_mean(w["ratio"] for w in results)
        yield at_least("The workloads' geometric mean", LEAST_MEAN_RATIO, mean)
        least = min(results, key=lambda w: w["ratio"])
        yield at_least("The least of them", LEAST_RATIO, least["ratio"], f" ({least['name']})")
        if results[0]["avx2_ratio"]:
            least = min(results, key=lambda w: w["avx2_ratio"])
            yield at_least("Held to AVX2, the least", 1, least["avx2_ratio"], f" ({least['name']})")
        worst = max(results, key=lambda w: w["worst_over_median"])
        yield (
            f"The worst pulse is within {MOST_WORST_PULSE}× the median",
            f"at most {times(worst['worst_over_median'])} ({worst['name']})",
            worst["worst_over_median"] <= MOST_WORST_PULSE,
        )
    if results := run.get("small"):
        mean = statistics.geometric_mean(s["ratio"] for s in results)
        yield at_least("On small pushes, the geometric mean", results[0]["target"], mean)
    if results := run.get("sweep"):
        behind = sum(cell["ratio"] < 1 for cell in results) / len(results)
        yield (
            f"Under {MOST_CELLS_BEHIND:.0%} of the sweep is behind a textbook loop",
            f"{behind:.1%}",
            behind < MOST_CELLS_BEHIND,
        )
        least = min(results, key=lambda cell: cell["ratio"])
        yield at_least("Its worst cell", LEAST_CELL_RATIO, least["ratio"], f" ({least['name']})")


def verdicts(run: Record) -> Iterator[Verdict]:
    """Each target of the parts that ran."""
    yield from single_pool_verdicts(run)
    for t in run.get("threads", []):
        share = t["two_threads"] / t["two_processes"]
        yield (
            f"Two threads reach {LEAST_THREAD_SHARE:.0%} of two processes",
            f"{share:.0%}",
            share >= LEAST_THREAD_SHARE,
        )
    if results := run.get("jobs"):
        yield "Each job reaches its ratio", *all_on_target(results)
        if results[0]["avx2_ratio"]:
            held = [
                j | {"ratio": j["avx2_ratio"], "target": max(j["target"] / 2, 1)} for j in results
            ]
            yield "Held to AVX2, each reaches half, and is ahead", *all_on_target(held)
    if results := run.get("spectra"):
        for kind, results_of_kind in ("in bulk", results[::2]), ("at one hop", results[1::2]):
            target = f"Log-mel of any size is {results_of_kind[0]['target']:g}× FFTW's, {kind}"
            yield target, *all_on_target(results_of_kind)
    if results := run.get("windows"):
        worst = max(results, key=lambda pair: pair["growth"])
        yield (
            f"A window of 100,000 costs at most {MOST_WINDOW_GROWTH}× one of 1,000",
            f"at most {times(worst['growth'])} (`{worst['label']}`)",
            worst["growth"] <= MOST_WINDOW_GROWTH,
        )
    if results := run.get("programs"):
        yield "Ahead of librosa and ffmpeg on files", *all_ahead(results, "ratio", "peer")
        least = min(p["ratio"] for p in results if "mel" in p["chain"])
        yield (
            f"Log-mel from file to file is {LEAST_LOG_MEL_RATIO}× librosa's",
            f"at least {times(least)}",
            least >= LEAST_LOG_MEL_RATIO,
        )
        (ratio,) = (p["ratio"] for p in results if p["chain"] == "recipe:loudness")
        yield at_least("Over ffmpeg's `ebur128`, a file's loudness", LEAST_LOUDNESS_RATIO, ratio)
        whole, tenth = results[0]["megabytes"], results[0]["tenth_megabytes"]
        yield (
            f"RMS of a file takes under {MOST_RMS_MEGABYTES} MB",
            f"{figure(whole)} MB",
            whole < MOST_RMS_MEGABYTES,
        )
        yield (
            "Ten times the stream takes no more memory",
            f"{figure(tenth)} MB, then {figure(whole)} MB",
            whole <= tenth + MEMORY_NOISE_MEGABYTES,
        )
    if results := run.get("arrays"):
        yield "Ahead on whole arrays in Python", *all_ahead(results, "ratio", "peer")
    if results := run.get("medians"):
        yield "Each median of an array reaches its ratio", *all_on_target(results)
        worst = max(results, key=lambda m: m["order_cost"])
        yield (
            f"No order of input costs a median over {MOST_ORDER_COST}× noise",
            f"at most {times(worst['order_cost'])} ({worst['dearest_order']})",
            worst["order_cost"] <= MOST_ORDER_COST,
        )


def targets(run: Record) -> str:
    rows = [[target, measured, verdict(met)] for target, measured, met in verdicts(run)]
    return table(["target", "measured", "met"], rows)


def machine(run: Record) -> str:
    facts = run["machine"]
    versions = ", ".join(f"{name} {version}" for name, version in facts["versions"].items())
    return (
        f"- Hardware: {facts['hardware']}. We ran on `{run['isa']}`.\n"
        f"- Software: {facts['system']}, {facts['compiler']}.\n"
        f"- Peers: {versions}."
    )


def span(ratios: list[float]) -> str:
    mean = statistics.geometric_mean(ratios)
    return f"{times(min(ratios))} to {times(max(ratios))} ({times(mean)} as a geometric mean)"


def whole_jobs_headline(run: Record) -> str:
    (loudness,) = (p for p in run["programs"] if p["chain"] == "recipe:loudness")
    log_mel = min(p["ratio"] for p in run["programs"] if "mel" in p["chain"])
    behind = ", ".join(f"{j['peer']} on {j['name']}" for j in run["jobs"] if j["ratio"] < 1)
    return (
        f"**Whole jobs:** a file's loudness at {times(loudness['ratio'])} the speed of ffmpeg, and"
        f" its log-mel at {times(log_mel)} librosa's or more. {len(run['jobs'])} streamed jobs run"
        f" at {span([j['ratio'] for j in run['jobs']])} the speed of the fastest peer of each."
        + (f" Ahead of us: {behind}." if behind else "")
    )


def single_pools_headline(run: Record) -> str:
    results = run["workloads"]
    over_libraries = [
        min(p["ns_per_pulse"] for p in w["peers"] if not p["name"].startswith("C "))
        / w["ns_per_pulse"]
        for w in results
    ]
    return (
        f"**Single pools:** {len(results)} workloads run at {span(over_libraries)} the speed of the"
        " fastest of ONNX Runtime, oneDNN, XNNPACK, OpenCV, bottleneck and tract. With hand-written"
        f" C loops among the peers, it is {span([w['ratio'] for w in results])}."
    )


def headline(run: Record) -> str:
    points = [
        textwrap.fill(point(run), PAGE_COLUMNS, initial_indent="- ", subsequent_indent="  ")
        for point in (whole_jobs_headline, single_pools_headline)
    ]
    return "\n".join([f"On one thread, with `{run['isa']}`:", "", *points])


# Each block of text, and the part of a run that it needs. Pages name blocks by these keys.
BLOCKS: dict[str, tuple[str, Callable[[Record], str]]] = {
    "machine": ("machine", machine),
    "jobs": ("jobs", jobs),
    "spectra": ("spectra", spectra),
    "small": ("small", small),
    "threads": ("threads", threads),
    "shapes": ("workloads", shapes),
    "peers": ("workloads", peers),
    "workloads": ("workloads", workloads),
    "sweep": ("sweep", sweep),
    "programs": ("programs", programs),
    "arrays": ("arrays", arrays),
    "medians": ("medians", medians),
    "targets": ("machine", targets),
    "headline": ("workloads", headline),
}


def report(run: Record) -> str:
    shown = (block for name, block in BLOCKS.items() if name != "headline")
    return "\n\n".join(render(run) for part, render in shown if part in run)
