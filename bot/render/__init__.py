"""A view goes in, and text or a PNG comes out."""
