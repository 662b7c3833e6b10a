"""The public API, which `hilum` gives its names from: documented signatures that hand on to the features."""
