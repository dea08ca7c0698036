"""Networks that convolve over continuous point neighbourhoods."""
