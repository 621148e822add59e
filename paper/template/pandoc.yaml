# The filter makes figures itself, and numbers everything, so that all formats agree.
from: markdown-implicit_figures
standalone: true
toc-depth: 2
fail-if-warnings: true
html-math-method:
  method: katex
filters:
  - paper/filter/report.lua
  - citeproc
