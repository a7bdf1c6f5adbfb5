package main

import (
	"fmt"
	"net"

	"github.com/spf13/cobra"

	"github.com/robotsvm/robotsvm/cmd/internal/page/server"
)

func newServeCommand() *cobra.Command {
	var addr string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the tester and generator as a web page",
		Long:  "Serve the tester and generator as a web page, until interrupted. Nothing is fetched, stored or logged.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			host, _, err := net.SplitHostPort(addr)
			if err != nil {
				return fmt.Errorf("--addr must be HOST:PORT: %w", err)
			}
			listener, err := net.Listen("tcp", addr)
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "http://%s/\n", listener.Addr())
			return server.New(host).Serve(listener)
		},
	}
	cmd.Flags().StringVar(&addr, "addr", "127.0.0.1:9309", "listen on `HOST:PORT`; port 0 picks a free one")
	return cmd
}
