"""What every other part needs: input checks, how numbers and blocks are written, progress."""
