from faultda.cli import main

main()
