package skein.integration.bench.crash;

record Transfer(long id, int teller, int source, int target, int amount) {}
