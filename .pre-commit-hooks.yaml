- id: derive-check
  name: derive check
  description: Check every step of the derivations in LaTeX, Markdown and Quarto documents.
  entry: derive check
  language: python
  files: '(?i)\.(tex|md|qmd)$'
  require_serial: true  # it uses all cores by itself
