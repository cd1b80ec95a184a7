"""What people said or sent: chats, captions and mail, as turns with a speaker and a day."""
