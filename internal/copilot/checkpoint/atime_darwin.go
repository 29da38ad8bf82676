package checkpoint

// keepAccessTime would be the flag with which reading leaves a file's atime alone. macOS has none.
const keepAccessTime = 0
