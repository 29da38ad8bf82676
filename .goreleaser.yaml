version: 2
project_name: copsh
builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X copsh/builtins/copsh.Version={{ .Version }}"]
archives:
  - files: [README.md, docs/*]
nfpms:
  - formats: [deb]
    maintainer: The copsh authors
    section: shells
    description: A login shell that runs bash's language, warns, corrects, repairs and answers
    contents:
      - { src: docs/copsh.1, dst: /usr/share/man/man1/copsh.1 }
      - { src: docs/*.md, dst: /usr/share/doc/copsh/ }
    scripts:
      preremove: .ci/preremove
changelog:
  disable: true
