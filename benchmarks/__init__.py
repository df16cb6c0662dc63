"""Speed, memory and accuracy, each as a ratio or a comparison within one run."""
