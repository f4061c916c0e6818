pkg_check_modules(LIBPNG REQUIRED IMPORTED_TARGET libpng>=1.6)
target_link_libraries(pulsepool_cli PRIVATE PkgConfig::LIBPNG)
target_sources(pulsepool_cli PRIVATE
    io/png_writer.c picture/canvas.c picture/chart.c picture/colors.c picture/rows.c
    picture/terminal.c picture/view.c)
