set logscale x
set format x '10^{%T}'
set yrange [0:*]
set xlabel 'unknowns n'
set ylabel 'nanoseconds per unknown'
set key bottom right
plot data using 1:2 with linespoints lw 2 title 'Thomas', \
    '' using 1:4 with linespoints lw 2 title 'cyclic', \
    '' using 1:3 with linespoints lw 2 title 'backward'
