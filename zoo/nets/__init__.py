"""The builders. Importing one loads Keras."""
