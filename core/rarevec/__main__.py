from rarevec.cli.main import main

main()
