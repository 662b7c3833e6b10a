// Other soft tissue abnormalities
// definition: A mass, swelling or other abnormality of the soft tissues, apart from gas.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'soft_tissue_abnormality'})
RETURN f.id AS finding
