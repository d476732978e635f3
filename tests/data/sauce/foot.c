    if (rank == 0)
        printf("Start time: 0\n%s\ntotal %d\n", argv[1], total);
    MPI_Finalize();
}
