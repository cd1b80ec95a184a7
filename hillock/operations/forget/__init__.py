"""Erase what the user asks to forget, and keep it from coming back."""
