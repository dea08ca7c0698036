"""One loader a data set, each reading the official layout."""
