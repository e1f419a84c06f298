"""The champion, the models that it is compared with, and their tuning."""
