- id: tieout
  name: tieout
  description: Check the figures in reports against their data.
  language: python
  entry: tieout check
  # A change to the data can make an untouched report wrong, so every linked document is checked.
  pass_filenames: false
  always_run: true
