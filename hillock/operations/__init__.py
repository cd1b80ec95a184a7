"""The jobs that change or survey a memory: reading in, forgetting, undoing and copying out."""
