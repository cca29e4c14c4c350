#!/usr/bin/perl
# Runs /bin/sh with the given arguments, and answers 200 on the task's `http` port for as long as that shell lives.
# It is Perl because hundreds of tasks start it, and Node takes ten times the memory and the time.
use strict;
use Socket;

socket(my $server, PF_INET, SOCK_STREAM, 0) or die "socket: $!";
# After a restart in place, the previous server may hold the port for a moment longer.
setsockopt($server, SOL_SOCKET, $_, 1) for SO_REUSEADDR, SO_REUSEPORT;
bind($server, sockaddr_in($ENV{NOMAD_PORT_http}, inet_aton($ENV{NOMAD_IP_http}))) or die "bind: $!";
listen($server, SOMAXCONN);

my $shell = $$;
exec '/bin/sh', @ARGV if fork;

close STDOUT;
close STDERR;
$SIG{PIPE} = 'IGNORE';
while (1) {
  vec(my $waiting = '', fileno $server, 1) = 1;
  my $has_request = select($waiting, undef, undef, 0.2) > 0;
  exit if getppid != $shell;
  next unless $has_request and accept(my $client, $server);
  sysread $client, my $request, 65536;
  syswrite $client, "HTTP/1.1 200 OK\r\nContent-Length: 2\r\nConnection: close\r\n\r\nok";
  close $client;
}
