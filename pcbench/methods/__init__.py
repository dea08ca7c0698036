"""One file a method, in folders by family. Cards name the classes."""
