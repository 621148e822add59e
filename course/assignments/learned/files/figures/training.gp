set multiplot layout 1, 2
set logscale y
set format y '10^{%T}'
set xlabel 'epoch'
set ylabel 'loss on the 16 x 16 training problems'
plot data index 0 with lines lt 1 lw 2 title 'K = 1', '' index 1 with lines lt 2 lw 2 title 'K = 3'
set xlabel 'step'
set xtics 500
set ylabel 'squared error on 32 x 32'
plot data index 2 with lines lt 3 lw 2 title 'Jacobi', \
    '' index 3 with lines lt 1 lw 2 title 'K = 1', '' index 4 with lines lt 2 lw 2 title 'K = 3'
unset multiplot
