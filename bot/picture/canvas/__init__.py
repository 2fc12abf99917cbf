"""What every picture is drawn with: colours, shapes, the squares' places and the PNG."""
