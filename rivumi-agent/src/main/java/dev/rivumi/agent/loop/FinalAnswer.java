package dev.rivumi.agent.loop;

/** The model's last words: what it did, or why it gave up. */
public record FinalAnswer(String text, boolean gaveUp) {}
