"""Response generation: selection and filling of the templates learned from stories."""
