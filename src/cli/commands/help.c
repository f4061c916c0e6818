#include "command_line.h"
#include "commands/commands.h"

static const char usage[] =
    "pulsepool pools audio, video and arrays as they stream.\n"
    "\n"
    "  pulsepool run  CHAIN INPUT... [-o OUTPUT] run a chain; CSV is printed without -o\n"
    "  pulsepool plan CHAIN [INPUT]              show its stages, delay and memory\n"
    "  pulsepool live CHAIN [-o OUTPUT]          run it on a sound card, until Ctrl-C\n"
    "  pulsepool recipes [NAME]                  list the built-in chains, or print one\n"
    "  pulsepool devices                         list the sound cards\n"
    "\n"
    "CHAIN may be recipe:NAME or @file, and - is standard input or output.\n"
    "After --, no word is an option.\n"
    "With several inputs, {name} in OUTPUT stands for the name of each.\n";

static const char examples[] =
    "Examples\n"
    "  The loudness of each track, and the silences that the microphone hears:\n"
    "    pulsepool run recipe:loudness album/*.flac\n"
    "    pulsepool live recipe:silence --events\n"
    "  The peak of every 100 ms, as CSV:\n"
    "    pulsepool run 'abs | max k=100ms s=100ms' song.flac\n"
    "  RMS features, as librosa makes them, in a file for each input:\n"
    "    pulsepool run recipe:rms *.flac -o '{name}.rms.npy'\n"
    "  Turn music down under a voice:\n"
    "    pulsepool run 'input key; talks = key | mono | abs | gt 0.05 | hold for=1s\n"
    "        gain = talks | mul -0.8 | add 1 | smooth up=50ms; in | mono | mul gain' \\\n"
    "        music.wav --port key=voice.wav -o ducked.wav\n"
    "  A spectrogram of the microphone, and one of a file as a picture:\n"
    "    pulsepool live 'stft n=1024 | mel bands=96 | db' --view\n"
    "    pulsepool run 'stft n=1024 | mel bands=96 | db' song.flac -o song.png\n"
    "  Halve a spectrogram of [bands,time] on both axes:\n"
    "    pulsepool run 'max k=2,2 s=2,2' mel.npy --axis -1 -o small.npy\n"
    "  Denoise a video, and find its cuts:\n"
    "    pulsepool run 'avg k=5 pad=same' in.mp4 -o out.mp4\n"
    "    pulsepool run recipe:scene-cuts in.mp4 --size 320x180 --events\n"
    "  A level meter on raw samples:\n"
    "    arecord -t raw -f S16_LE -c 2 -r 48000 |\n"
    "        pulsepool run 'abs | max k=50ms s=50ms' - --dtype i16 --shape 2 --rate 48000\n"
    "  What a look-ahead costs:\n"
    "    pulsepool plan 'max k=5ms pad=same' --dtype f32 --shape 2 --rate 48000\n";

static const char chains[] =
    "Chains\n"
    "  Stages are joined by |. Sizes go by axis, time first; in time they may be\n"
    "  durations. `name = ...;` keeps a branch: 'slow = avg k=1s pad=causal; in | sub slow'\n"
    "  pools     max min sum avg rms lp median quantile var std,\n"
    "            with k= (kernel, or all), s= (stride), d= (dilation), ceil,\n"
    "            pad= (N, B:A, causal, same), include_pad, indices, skipnan, min_count=\n"
    "  maps      abs square sqrt pow exp log db clamp cast slice mono\n"
    "  joins     add sub absdiff mul div eq gt ge lt le maximum minimum where concat\n"
    "  in time   pad delay skip repeat smooth decay hold debounce\n"
    "  filters   fir biquad lowpass highpass weight\n"
    "  spectra   stft mel dct\n"
    "  describe  require (rate= dtype= channels= plane= range= track=), label\n"
    "  Other statements: `param NAME=0.5` or `=5ms`, for --set; `input NAME` and\n"
    "  `output NAME = ...`, for --port. A k=all in time can be joined with every\n"
    "  frame, in another pass: 'peak = abs | max k=all,all; in | div peak'\n";

static const char files[] =
    "Files\n"
    "  In: WAV, AIFF, CAF, FLAC, Ogg, Opus, .npy, Y4M and raw frames; and through\n"
    "  ffmpeg, MP3, M4A, MP4, MOV, MKV, WebM, AVI and most other sound and video.\n"
    "  Out: those, CSV, and a picture as PNG or SVG.\n"
    "\n"
    "Exit status: 0; 2 for a wrong command line or chain; 1 for anything else.\n";

void print_help(FILE *file) {
    fprintf(file, "%s\n%s\n%s\nOptions\n", usage, examples, chains);
    options_print(file);
    fprintf(file, "\n%s", files);
}
