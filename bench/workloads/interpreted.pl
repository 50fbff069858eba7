# A varied load for the Perl interpreter: formatting, patterns, hashes and sorting.
use strict;
use warnings;

srand 1;
my %bytes;
for my $request (1 .. 60_000) {
    my $line = sprintf '10.0.%d.%d GET /page/%x %d', rand 40, rand 250, rand 5000, rand 1e5;
    my ($host, $path, $size) = $line =~ m{^(\S+) \w+ (\S+) (\d+)$};
    $path =~ s{/(\w)}{/\u$1}g;
    $bytes{join '-', reverse split /\./, $host}{$path} += $size;
}
print "$_\n" for sort { keys %{$bytes{$b}} <=> keys %{$bytes{$a}} or $a cmp $b } keys %bytes;
