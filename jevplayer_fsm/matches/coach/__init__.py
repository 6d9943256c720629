"""The survival bot's Expert: a chat model that reads its reports and gives advice."""
