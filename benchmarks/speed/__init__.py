"""Speed and memory of linking, each beside a peer in the same run."""
