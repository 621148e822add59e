unset border; unset tics; unset grid; unset key
set label 'This experiment did not finish.' at graph 0.5, 0.5 center
plot [0:1] [0:1] NaN
