"""Cases from where they already are: logs, evaluation files, tables and an assistant's answers."""
