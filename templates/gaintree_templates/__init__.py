"""The pages, partials, styles and prose of a gaintree report."""
