"""What is particular to speech recognisers: single words, tokens and diarisation."""
