pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET cairo>=1.16)
target_link_libraries(pulsepool_cli PRIVATE PkgConfig::CAIRO)
target_sources(pulsepool_cli PRIVATE
    picture/axes.c picture/bars.c picture/chart.c picture/colors.c picture/heat_map.c
    picture/lanes.c picture/meaning.c picture/page.c picture/pixels.c picture/rows.c
    picture/shading.c picture/spectrogram.c picture/stills.c picture/subject.c picture/terminal.c
    picture/text.c picture/ticks.c picture/timeline.c picture/title.c picture/view.c)
