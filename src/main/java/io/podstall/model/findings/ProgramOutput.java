package io.podstall.model.findings;

/** This line of the evidence quotes the program itself, as its log would. */
public record ProgramOutput(Evidence line) implements Fact {}
