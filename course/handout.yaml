standalone: true
fail-if-warnings: true
html-math-method:
  method: katex
variables:
  papersize: a4
