"""What is past a limit is refused with a message, within a second of work and 256 MB."""

import io
import resource
from pathlib import Path

import numpy as np
from support import ProgramTest, measures_memory


def cap_memory_and_time():
    resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (1, 1))


def npy_header(*shape):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        file, {"descr": "<f4", "fortran_order": False, "shape": shape}
    )
    return file.getvalue()


@measures_memory
class Limits(ProgramTest):
    def assert_refused(self, status, words, *mentions, **options):
        self.assert_fails(
            status, [*words, "-o", "out.npy"], *mentions, preexec_fn=cap_memory_and_time, **options
        )

    def test_a_chain_past_a_limit(self):
        np.save("in.npy", np.ones((4, 1000), np.float32))
        sparse = "max k=1 s=1073741824 | " * 2
        for chain, mention in [
            ("abs" + " " * 65534, "65536"),
            ("abs | " * 256 + "abs", "256"),
            ("max k=2147483648", "2147483647"),
            ("max k=1 s=2147483648", "2147483647"),
            (sparse + "max k=1 s=5", "2^62"),
            (sparse + "max k=6", "2^62"),
            ("max k=1,2147483647 pad=0,2147483646", "2147483647"),
            ("max k=2000000", "state"),
        ]:
            with self.subTest(chain[:40]):
                self.assert_refused(2, ["run", chain, "in.npy"], mention)

    def test_a_header_that_claims_a_frame_past_the_limit(self):
        for header in [npy_header(1, 65536, 65536), b"YUV4MPEG2 W65536 H65536 F30:1\nFRAME\n"]:
            Path("in").write_bytes(header + bytes(100))
            for path, stdin in [("in", b""), ("-", header + bytes(100))]:
                with self.subTest(header[:9], path=path):
                    self.assert_refused(1, ["run", "abs", path], "65536", "limit", stdin=stdin)

    def test_a_small_input_that_claims_a_huge_frame_is_called_truncated(self):
        for content, *options in [
            (npy_header(1, 16384, 16384),),
            (npy_header(1, 16384, 16384) + bytes(100),),
            (npy_header(16384, 16384, 2) + bytes(100), "--axis", -1),
            (b"YUV4MPEG2 W32768 H32768 F30:1 Cmono\nFRAME\n" + bytes(100),),
            (bytes(100), "--dtype", "u8", "--shape", "32768,32768"),
        ]:
            Path("in").write_bytes(content)
            for path, stdin in [("in", b""), ("-", content)]:
                with self.subTest(content[:9], path=path, options=options):
                    words = ["run", "abs", path, *options]
                    self.assert_refused(1, words, "is truncated: read 0 ", stdin=stdin)

    def test_a_huge_frame_that_is_there_is_out_of_memory(self):
        with open("in.npy", "wb") as file:
            file.write(npy_header(1, 8192, 8192))
            file.truncate(file.tell() + (256 << 20))
        done = self.call("run", "abs", "in.npy", status=1, preexec_fn=cap_memory_and_time)
        self.assertIn(f"out of memory: {256 << 20} bytes", done.stderr)
