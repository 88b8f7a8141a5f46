"""Memory that reflects: digests, distillation, dreams, the quiz and the feed."""
