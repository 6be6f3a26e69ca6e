"""Training of the policy networks on written and recorded stories."""
