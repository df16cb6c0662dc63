"""Score the search models on people and pictures that they have not seen."""
