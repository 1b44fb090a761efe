module org.example.embedder {
    requires io.jlnet.core;
}
