# One file, which needs no network.
standalone: true
self-contained: true
html-math-method:
  method: mathml
