set multiplot layout 1, 2
set logscale y
set format y '10^{%T}'
set yrange [1e-12:1e12]
set xlabel 'step'
set key top left
do for [panel = 0:1] {
    set ylabel 'norm of the error on '.(panel ? 'a 24 x 24 square' : 'mask3.txt')
    plot for [i = 1:3] data index 3 * panel + i - 1 using 1:($2 + 1e-30) \
        with lines lw 2 dt i title word('trained safeguarded repaired', i)
}
unset multiplot
