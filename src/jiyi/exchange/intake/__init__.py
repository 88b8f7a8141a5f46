"""An import: stage it, sift it against the store, and then store it in one transaction.

Nearly all of the work comes before that transaction, so conversations go on meanwhile, and an
import that fails or is killed leaves nothing behind.
"""
