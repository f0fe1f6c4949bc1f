kernel void clear(global int *x)
{
    x[get_global_id(0)] = 0;
}
