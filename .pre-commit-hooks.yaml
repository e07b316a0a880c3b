- id: skillscope
  name: skillscope
  description: Judge the changed skills among the project's sources.
  entry: skillscope check --files --
  language: golang
  always_run: true # a commit that only deletes names no file
  require_serial: true
