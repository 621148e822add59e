set multiplot layout 1, 2
set logscale xy
set format xy '10^{%T}'
set xtics 1e-16, 1e4
set yrange [1e-18:10]
set ylabel 'backward error'
do for [row = 0:1] {
    set xlabel sprintf('diag[%d]', row)
    plot data index row using 1:2 with linespoints lw 2 title 'Thomas', \
        '' index row using 1:3 with linespoints lw 2 title 'cyclic'
}
unset multiplot
