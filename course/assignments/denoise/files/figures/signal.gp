set multiplot layout 1, 2
set xlabel 'sample i'
set xrange [0:255]
set ylabel 'value'
set key top left
plot data using 1:2 with points pt 7 ps 0.3 lc 'gray' title 'x', \
    '' using 1:3 with lines lt 1 lw 3 title 'minimiser', \
    '' using 1:4 with lines lt 2 lw 1 title '100 iterations'
set ylabel 'd u[90] / d x[i]'
plot data using 1:5 with lines lt 1 lw 2 notitle
unset multiplot
